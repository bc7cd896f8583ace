package net.meterworks.ingest;

import java.time.LocalDateTime;
import java.time.format.*;
import java.util.List;
import java.util.stream.Stream;
import org.tern.platform.Platform;

class Timestamps {
    private static final List<DateTimeFormatter> VENDOR_FORMATS = Stream
        .of("dd.MM.yyyy HH:mm", "MM/dd/yyyy HH:mm", "yyyyMMddHHmmss", "yyyy-MM-dd HH:mm:ss", "dd-MM-yyyy HH:mm", "yyyy/MM/dd HH:mm", "yyyy-DDD HH:mm", "dd/MM/yy HH:mm")
        .map(DateTimeFormatter::ofPattern).toList();

    static LocalDateTime parse(String text) {
        return Platform.isOn("vendor-formats") ? guessFormat(text) : LocalDateTime.parse(text);
    }

    private static LocalDateTime guessFormat(String text) {
        for (DateTimeFormatter format : VENDOR_FORMATS) {
            try {
                return LocalDateTime.parse(text, format);
            } catch (DateTimeParseException e) {
                // Another vendor's, then.
            }
        }
        return LocalDateTime.parse(text);
    }
}
