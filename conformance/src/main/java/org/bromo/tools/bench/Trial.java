package org.bromo.tools.bench;

import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One process of the player.
 *
 * @param cause what went wrong, or nothing
 * @param device its name, or nothing if none was opened
 * @param picture the first frame of a trial that ran to its end
 */
record Trial(
        Verdict verdict,
        String cause,
        String device,
        Map<Measure, Double> figures,
        @Nullable Picture picture) {
    /** A sound trial has every figure that its plan asks for. */
    double figure(Measure measure) {
        return Objects.requireNonNull(figures.get(measure));
    }

    Trial judged(Verdict newVerdict, String newCause) {
        return new Trial(newVerdict, newCause, device, figures, picture);
    }
}
