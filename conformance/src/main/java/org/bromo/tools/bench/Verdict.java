package org.bromo.tools.bench;

import java.util.Locale;
import org.bromo.tools.cli.ExitStatus;

/** How a trial ended. */
enum Verdict {
    /** Another driver drew the same picture. */
    OK(ExitStatus.PASSED),
    /** There is no other picture to compare with. */
    UNCHECKED(ExitStatus.PASSED),
    DIFFERS(ExitStatus.EXPECTATION_FAILED),
    /** A later frame differs from the first. */
    UNSTABLE(ExitStatus.EXPECTATION_FAILED),
    /** A Vulkan command returned an error. */
    ERROR(ExitStatus.DRIVER_FAILED),
    CRASH(ExitStatus.DRIVER_FAILED),
    TIMEOUT(ExitStatus.DRIVER_FAILED);

    /** The command's status if the trial was Bromo's. */
    final ExitStatus status;

    Verdict(ExitStatus status) {
        this.status = status;
    }

    /** Only a sound trial's figures count. */
    boolean isSound() {
        return status == ExitStatus.PASSED;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
