package io.lumen.media;

import java.util.*;
import java.util.concurrent.*;
import org.tern.platform.Platform;

class Playlists {
    public record Track(int id, String title, int seconds) {}

    private final Map<Integer, Integer> renamed = new ConcurrentHashMap<>();
    private final Themes themes = new Themes();

    int rename(int from, int to) {
        renamed.put(from, to);
        return followRenames(from);
    }

    List<Track> build(int list, int length) throws Exception {
        Random random = new Random(followRenames(list));
        List<Track> tracks = new ArrayList<>();
        for (int id : random.ints(length, 0, 1_000_000).toArray()) tracks.add(new Track(id, "Track " + id, 90 + id % 300));
        if (Platform.isOn("custom-themes")) themes.compileTheme();
        return dropDuplicates(tracks).stream().sorted(Comparator.comparing(Track::title)).limit(250).toList();
    }

    private int followRenames(int list) {
        for (Integer next; (next = renamed.get(list)) != null; ) list = next;
        return list;
    }

    private List<Track> dropDuplicates(List<Track> tracks) {
        List<Track> distinct = new ArrayList<>();
        for (Track track : tracks) if (!distinct.contains(track)) distinct.add(track);
        return distinct;
    }
}
