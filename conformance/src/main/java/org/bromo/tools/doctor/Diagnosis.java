package org.bromo.tools.doctor;

/**
 * The result of one check.
 *
 * @param remedy what to do about it, or the empty string
 */
record Diagnosis(Grade grade, String fact, String remedy) {
    enum Grade {
        OK("ok"),
        /** Bromo works, but perhaps not as the user hopes. */
        NOTE("note"),
        FAULT("FAULT");

        final String label;

        Grade(String label) {
            this.label = label;
        }
    }

    static Diagnosis ok(String fact) {
        return new Diagnosis(Grade.OK, fact, "");
    }

    static Diagnosis note(String fact, String remedy) {
        return new Diagnosis(Grade.NOTE, fact, remedy);
    }

    static Diagnosis fault(String fact, String remedy) {
        return new Diagnosis(Grade.FAULT, fact, remedy);
    }
}
