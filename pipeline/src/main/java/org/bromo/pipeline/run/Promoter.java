package org.bromo.pipeline.run;

import java.lang.module.FindException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The thread that gets vector code through C2 before any worker runs it, since until then it is a hundred times slower
 * than the kernels. It calls each candidate on scratch registers, through every branch, until a call makes no use of the
 * intrinsics' fallbacks and so allocates nothing. One that never gets there, as without C2, is never promoted.
 */
public final class Promoter extends Thread {
    /** The fused form calls the intrinsics with the signatures that they have in this release. */
    public static final boolean CAN_FUSE = Runtime.version().feature() == 25;

    /** Enough to keep C2 busy, and few enough that a hotter candidate soon gets its turn. */
    private static final int AT_ONCE = 3;

    private static final int MAX_AT_ONCE = 32;

    /** C2 waits for 5,000 calls. Most are given no lanes, and cost nothing. */
    private static final int EMPTY_CALLS = 60;

    private static final int ROUNDS_A_TURN = 30;
    private static final long PAUSE_NANOS = 1_000_000;

    /** After so many turns C2 is busy with other code, as in a host's own JVM, and the pauses grow. */
    private static final int EAGER_TURNS = 1000;

    /** C2 drops a method from its queue that has not been called for 50 ms. */
    private static final long PATIENT_PAUSE_NANOS = 20 * PAUSE_NANOS;

    /** About two minutes. */
    private static final int MAX_TURNS = 7000;

    private static final Set<Candidate> WAITING = new LinkedHashSet<>();
    private static @Nullable Promoter thread;

    private final Frame scratch = new Frame();
    private final Map<Candidate, Integer> turns = new LinkedHashMap<>();
    private int fallbacks;

    /** Vector code that has earned its compilation. */
    public interface Candidate {
        /** The hottest goes first. */
        long heat();

        void prepare(Frame scratch);

        void exercise(Frame scratch, boolean withLanes);

        void promote();
    }

    private Promoter() {
        super("bromo-promoter");
        setDaemon(true);
    }

    static void offer(Candidate candidate) {
        synchronized (WAITING) {
            WAITING.add(candidate);
            if (thread == null) {
                thread = new Promoter();
                thread.start();
            }
            WAITING.notifyAll();
        }
    }

    /** Every fallback asks this first. While warming, its result does not matter and it may skip its work. */
    public static boolean isWarming() {
        if (Thread.currentThread() instanceof Promoter promoter) {
            promoter.fallbacks++;
            return true;
        }
        return false;
    }

    @Override
    public void run() {
        try {
            while (true) {
                admit();
                for (Candidate candidate : List.copyOf(turns.keySet())) {
                    takeTurn(candidate);
                }
                LockSupport.parkNanos(!turns.isEmpty() && eager() == 0 ? PATIENT_PAUSE_NANOS : PAUSE_NANOS);
            }
        } catch (InterruptedException | OutOfMemoryError | FindException e) {
            // With no memory or no vector module, the driver goes on with the kernels, which give the same results.
            turns.clear();
        }
    }

    /** One that C2 cannot compile for this CPU must not keep the others waiting. */
    private int eager() {
        int count = 0;
        for (int taken : turns.values()) {
            count += taken < EAGER_TURNS ? 1 : 0;
        }
        return count;
    }

    private void admit() throws InterruptedException {
        while (eager() < AT_ONCE && turns.size() < MAX_AT_ONCE) {
            Candidate hottest = null;
            synchronized (WAITING) {
                while (WAITING.isEmpty() && turns.isEmpty()) {
                    WAITING.wait();
                }
                for (Candidate candidate : WAITING) {
                    if (hottest == null || candidate.heat() > hottest.heat()) {
                        hottest = candidate;
                    }
                }
                WAITING.remove(hottest);
            }
            if (hottest == null) {
                return;
            }
            hottest.prepare(scratch);
            turns.put(hottest, 0);
        }
    }

    private void takeTurn(Candidate candidate) {
        int turn = turns.getOrDefault(candidate, 0);
        // After the first turns it is in C2's queue, where it only has to show that it is still in use.
        for (int round = turn < 8 ? ROUNDS_A_TURN : 1; round > 0; round--) {
            for (int call = 0; call < EMPTY_CALLS; call++) {
                candidate.exercise(scratch, false);
            }
            fallbacks = 0;
            candidate.exercise(scratch, true);
            if (fallbacks == 0) {
                candidate.promote();
                turns.remove(candidate);
                return;
            }
        }
        if (turn < MAX_TURNS) {
            turns.put(candidate, turn + 1);
        } else {
            turns.remove(candidate);
        }
    }
}
