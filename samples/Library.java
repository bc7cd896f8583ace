import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A catalogue search whose clerks stall every 7 s, while the index is rebuilt under a lock.
 *
 * <p>Usage: Library SECONDS [next]. The "next" release ranks more slowly, has lost spellCheck and
 * has gained recommend.
 */
public class Library {
    record Book(int id, String title, int year) {}

    static final Pattern SPACE = Pattern.compile("\\s+");
    static final ReentrantReadWriteLock LOCK = new ReentrantReadWriteLock();
    static final List<Book> BOOKS = new ArrayList<>();
    static Map<String, List<Book>> index;
    static boolean isNextRelease;
    static volatile long sink;

    static String word(Random random) {
        return Integer.toString(1296 + random.nextInt(800), 36);
    }

    static void rebuildIndex(long millis) {
        LOCK.writeLock().lock();
        try {
            long end = System.nanoTime() + millis * 1_000_000;
            do {
                Map<String, List<Book>> fresh = new TreeMap<>();
                for (Book book : BOOKS)
                    for (String word : SPACE.split(book.title()))
                        fresh.computeIfAbsent(word, key -> new ArrayList<>()).add(book);
                index = new HashMap<>(fresh);
            } while (System.nanoTime() < end);
        } finally {
            LOCK.writeLock().unlock();
        }
    }

    static List<Book> search(String query) {
        LOCK.readLock().lock();
        try {
            return SPACE.splitAsStream(query)
                    .flatMap(word -> index.getOrDefault(word, List.of()).stream())
                    .distinct()
                    .sorted((a, b) -> a.title().compareTo(b.title()))
                    .toList();
        } finally {
            LOCK.readLock().unlock();
        }
    }

    static long rank(List<Book> books) {
        long score = 1;
        for (int round = 0; round < (isNextRelease ? 1200 : 400); round++)
            for (int i = 0; i < 200; i++) score = score * 31 + (score >>> 7) + books.size();
        return score;
    }

    static long spellCheck(String query) {
        long distance = query.length();
        for (int i = 0; i < 80_000; i++) distance = distance * 17 + (distance >>> 5) + i;
        return distance;
    }

    static long recommend(List<Book> books) {
        long affinity = books.size();
        for (int i = 0; i < 80_000; i++) affinity = affinity * 13 + (affinity >>> 3) + i;
        return affinity;
    }

    static String render(List<Book> books) {
        return books.stream()
                .map(book -> String.format("%s (%d)", book.title(), book.year()))
                .collect(Collectors.joining("\n"));
    }

    static void serve(Random random) {
        while (true) {
            String query = word(random) + " " + word(random) + " " + word(random);
            List<Book> books = search(query);
            sink = rank(books) + render(books).length();
            sink = isNextRelease ? recommend(books) : spellCheck(query);
            LockSupport.parkNanos(2_000_000);
        }
    }

    static void start(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
    }

    public static void main(String[] args) throws InterruptedException {
        isNextRelease = args.length > 1;
        Random random = new Random(1);
        for (int id = 0; id < 10_000; id++) {
            String title = word(random) + " " + word(random) + " " + word(random);
            BOOKS.add(new Book(id, title, 1900 + random.nextInt(120)));
        }
        rebuildIndex(0);
        for (int clerk = 1; clerk <= 4; clerk++) {
            Random own = new Random(clerk);
            start("clerk-" + clerk, () -> serve(own));
        }
        long begin = System.nanoTime();
        start("indexer", () -> {
            for (long due = begin + 7_000_000_000L; ; due += 7_000_000_000L) {
                while (System.nanoTime() < due) LockSupport.parkNanos(due - System.nanoTime());
                rebuildIndex(400);
            }
        });
        Thread.sleep(Long.parseLong(args[0]) * 1000);
    }
}
