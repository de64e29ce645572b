package org.bromo.tools.cts;

import java.math.BigDecimal;

/** How a case ended. {@code log} names a file in the output folder, and {@code message} is one line. */
record Result(String name, Status status, long millis, String log, String message) {
    Result as(Status other) {
        return new Result(name, other, millis, log, message);
    }

    String seconds() {
        return BigDecimal.valueOf(millis, 3).stripTrailingZeros().toPlainString();
    }
}
