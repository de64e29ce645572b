package org.bromo.tools.bench;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of one plan on one driver, over one or more runs of the player.
 *
 * @param cause what went wrong, or the empty string
 * @param device the device's name, or the empty string if none was opened
 * @param values what each run measured, in the order of the runs
 * @param picture the first frame, if the player ran to its end
 */
record Trial(
        Verdict verdict,
        String cause,
        String device,
        Map<Measure, List<Double>> values,
        @Nullable Picture picture) {
    /** Returns the median of the runs. */
    double figure(Measure measure) {
        return spread(measure).median();
    }

    Spread spread(Measure measure) {
        return Spread.of(values(measure));
    }

    /** A sound trial has the values of every measure that its plan asks for. */
    List<Double> values(Measure measure) {
        return Objects.requireNonNull(values.get(measure));
    }

    /** Adds a later run to this sound trial. A run that fails or draws another picture spoils the whole trial. */
    Trial followedBy(Trial later) {
        if (!later.verdict.isSound()) {
            return later;
        }
        if (!hasSamePicture(later)) {
            return judged(Verdict.UNSTABLE, "the picture differs from run to run");
        }
        Map<Measure, List<Double>> all = new EnumMap<>(Measure.class);
        values.forEach((measure, earlier) -> all.put(
                measure,
                Stream.concat(earlier.stream(), later.values(measure).stream()).toList()));
        return new Trial(verdict, cause, device, all, picture);
    }

    /** Adds a figure of a warm process to this sound trial. A failure or another picture there spoils the trial. */
    Trial with(Measure measure, Trial warm, Measure taken) {
        if (!warm.verdict.isSound()) {
            return warm;
        }
        if (!hasSamePicture(warm)) {
            return judged(Verdict.UNSTABLE, "the picture of a warm process differs from that of a cold one");
        }
        Map<Measure, List<Double>> all = new EnumMap<>(values);
        all.put(measure, warm.values(taken));
        return new Trial(verdict, cause, device, all, picture);
    }

    boolean hasSamePicture(Trial other) {
        return Arrays.equals(pictureBytes(), other.pictureBytes());
    }

    private byte[] pictureBytes() {
        return picture == null ? new byte[0] : picture.bytes();
    }

    Trial judged(Verdict newVerdict, String newCause) {
        return new Trial(newVerdict, newCause, device, values, picture);
    }

    Trial withoutPicture() {
        return new Trial(verdict, cause, device, values, null);
    }
}
