package rig;

import java.util.*;

/**
 * Rig SERVICE SEED [STEP...]: all that surrounds a service. A step is "FROM TO VERB NAME [VALUE]",
 * in seconds after READY, where TO may be "end".
 */
public class Rig {
    private record Step(double from, double to, String verb, String name, String value) {
        static Step parse(String text) {
            String[] words = Arrays.copyOf(text.split(" "), 5);
            double to = words[1].equals("end") ? Double.POSITIVE_INFINITY : Double.parseDouble(words[1]);
            return new Step(Double.parseDouble(words[0]), to, words[2], words[3], words[4]);
        }
    }

    private static void play(Step step, Partner partner, Load load) {
        load.sleepUntil(step.from);
        switch (step.verb) {
            case "traffic" -> load.swing(step.name, Double.parseDouble(step.value), step.to);
            case "clients" -> load.loop(step.name, Integer.parseInt(step.value), step.to);
            case "once" -> load.send(step.name);
            case "flag" -> hold(partner.flags, step, load);
            case "delay" -> hold(partner.delays, step, load);
            case "trouble" -> {
                System.out.println("TRUTH from=" + System.currentTimeMillis());
                load.sleepUntil(step.to);
                System.out.println("TRUTH to=" + System.currentTimeMillis());
            }
            default -> throw new IllegalArgumentException(step.verb);
        }
    }

    private static void hold(Map<String, Integer> settings, Step step, Load load) {
        settings.put(step.name, step.value == null ? 1 : Integer.parseInt(step.value));
        load.sleepUntil(step.to);
        settings.remove(step.name);
    }

    public static void main(String[] args) throws Exception {
        Partner partner = new Partner();
        Broker broker = args[0].equals("ingest") ? new Broker() : null;
        int store = broker != null ? broker.port : args[0].equals("booking") ? Database.start() : 0;
        System.out.println(partner.port() + "," + store);

        Scanner service = new Scanner(System.in);
        String line = "";
        while (!line.startsWith("READY")) line = service.nextLine();
        Load load = new Load(Long.parseLong(args[1]), broker != null ? broker : Load.http(line.split(" ")[1]));
        for (String step : List.of(args).subList(2, args.length))
            Thread.startVirtualThread(() -> play(Step.parse(step), partner, load));
        while (service.hasNextLine()) service.nextLine();
        System.exit(0);
    }
}
