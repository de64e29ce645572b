package org.bromo.pipeline.sanitizer;

import org.bromo.pipeline.shadow.AccessSite;
import org.bromo.pipeline.shadow.Backing;
import org.bromo.pipeline.shadow.RaceTable;

/** Words the races that a {@link RaceTable} finds in one command, which probes know by its serial number. */
public record ResourceRaces(int command, Backing backing) implements RaceTable.Witness {
    @Override
    public void race(RaceTable.Party later, RaceTable.Party earlier, long address, int times) {
        // Either access may come first, so the finding is placed at the one that writes.
        boolean inOrder = later.site().type().writes()
                && (!earlier.site().type().writes()
                        || later.site().identity().compareTo(earlier.site().identity()) >= 0);
        RaceTable.Party own = inOrder ? later : earlier;
        RaceTable.Party other = inOrder ? earlier : later;
        AccessSite site = own.site();
        AccessSite rival = other.site();
        Findings.add(
                command,
                new FaultSite(Category.RACE, site.place(), "race " + site.identity() + " " + rival.identity()),
                own.invocation(),
                times,
                () -> site.text() + " writes " + backing.place(address) + ", and nothing orders it with "
                        + rival.text() + " by " + rival.invocations().apply(other.invocation()) + " at " + rival.place()
                        + "; " + site.invocations().apply(own.invocation()));
    }
}
