package org.bromo.tools.cts;

import static org.bromo.tools.cli.Failure.require;

import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what a run prints and keeps. */
final class LogOptions {
    /** How finely a printed line tells its time. */
    enum Timestamp {
        OFF(""),
        NONE(""),
        SEC("uuuu-MM-dd'T'HH:mm:ssxxx "),
        MS("uuuu-MM-dd'T'HH:mm:ss.SSSxxx "),
        US("uuuu-MM-dd'T'HH:mm:ss.SSSSSSxxx "),
        NS("uuuu-MM-dd'T'HH:mm:ss.SSSSSSSSSxxx ");

        private final DateTimeFormatter format;

        Timestamp(String pattern) {
            format = DateTimeFormatter.ofPattern(pattern, Locale.ROOT);
        }

        String now() {
            return format.format(ZonedDateTime.now(ZoneId.systemDefault()));
        }
    }

    @Option(
            names = "--testlog-to-xml",
            paramLabel = "PATH",
            description = "The CTS's testlog-to-xml, which makes CASE.xml of each log that is kept.")
    @Nullable
    Path converter;

    @Option(names = "--save-xfail-logs", description = "Keep the logs of expected failures too.")
    boolean keepsExpectedFailures;

    @Option(
            names = "--summary-limit",
            paramLabel = "N",
            description = "The most cases in a list of the summary; by default 25, and with 0 all.")
    int summaryLimit = 25;

    @Option(
            names = {"-v", "--verbose"},
            description = "Print each batch as it begins; twice, also each result.")
    boolean[] verbose = {};

    @Option(
            names = "--timestamp",
            paramLabel = "UNIT",
            description = "Print the time with progress: sec, ms, us or ns.")
    Timestamp timestamp = Timestamp.OFF;

    void check() {
        require(summaryLimit >= 0, "--summary-limit must not be negative");
    }

    boolean keepsLogsOf(Status status) {
        return status.isNotable() || (keepsExpectedFailures && status == Status.EXPECTED_FAIL);
    }
}
