package org.bromo.pipeline.runtime;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.bromo.pipeline.jdk.FallbackCounter;
import org.jspecify.annotations.Nullable;

/**
 * The thread that gets vector code through C2 before any worker runs it, since until then it is a hundred times slower
 * than the kernels. It calls each candidate on scratch registers, through every branch, until a call makes no use of
 * the intrinsics' fallbacks and so allocates nothing. A candidate that never gets there, as without C2, is never
 * promoted.
 */
public final class Promoter extends FallbackCounter.WarmupThread {
    /**
     * The candidates that are warmed at once: enough to keep C2 busy, and few enough that a hotter one soon gets its
     * turn.
     */
    private static final int AT_ONCE = 3;

    private static final int MAX_AT_ONCE = 32;

    private static final int ROUNDS_A_TURN = JitWarmup.IS_SHORT ? 2 : 30;
    private static final int IMMEDIATE_ROUNDS = 100;
    private static final long PAUSE_NANOS = 2_000_000;

    /** After so many turns C2 must be busy with other code, and the pauses grow. */
    private static final int EAGER_TURNS = 500;

    /** C2 drops a method from its queue that has not been called for 50 ms. */
    private static final long PATIENT_PAUSE_NANOS = 10 * PAUSE_NANOS;

    /** The turns after which a candidate is given up, which take about two minutes. */
    private static final int MAX_TURNS = 6500;

    private static final Set<Candidate> WAITING = new LinkedHashSet<>();
    private static @Nullable Promoter thread;

    private final JitWarmup warmup = new JitWarmup(fallbacks);
    private final Map<Candidate, Integer> turns = new LinkedHashMap<>();

    /** Vector code that has earned its compilation. */
    public interface Candidate {
        /** Returns the candidate's priority. The hottest candidate goes first. */
        long hotness();

        void prepare(RegisterFile scratch);

        /** Runs the loop for so many vectors, from none to 63. */
        void exercise(RegisterFile scratch, int vectors);

        void promote();
    }

    private Promoter() {
        super("bromo-promoter");
        setDaemon(true);
    }

    public static void submit(Candidate candidate) {
        synchronized (WAITING) {
            WAITING.add(candidate);
            if (thread == null) {
                thread = new Promoter();
                thread.start();
            }
            WAITING.notifyAll();
        }
    }

    /**
     * Promotes a small candidate on this thread, where the JVM's directives make its caller wait for C2. In any other
     * JVM the candidate joins the promoter's queue.
     */
    static void promoteNow(Candidate candidate) {
        if (JitWarmup.IS_SHORT) {
            JitWarmup warmup = JitWarmup.ofThisThread();
            warmup.fallbacks.attach();
            try {
                warmup.begin(candidate);
                if (warmup.promotes(candidate, IMMEDIATE_ROUNDS)) {
                    return;
                }
            } finally {
                FallbackCounter.detach();
            }
        }
        submit(candidate);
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
        } catch (InterruptedException | OutOfMemoryError e) {
            // With no memory, the driver goes on with the kernels, which give the same results.
            turns.clear();
        }
    }

    /**
     * Counts the candidates that have had few turns. The others do not count, since one that C2 cannot compile for this
     * CPU must not keep the queue waiting.
     */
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
                    if (hottest == null || candidate.hotness() > hottest.hotness()) {
                        hottest = candidate;
                    }
                }
                WAITING.remove(hottest);
            }
            if (hottest == null) {
                return;
            }
            warmup.begin(hottest);
            turns.put(hottest, 0);
        }
    }

    private void takeTurn(Candidate candidate) {
        int turn = turns.getOrDefault(candidate, 0);
        // After its first turns the candidate is in C2's queue, where it only has to show that it is still in use.
        if (!warmup.promotes(candidate, turn < 8 ? ROUNDS_A_TURN : 1) && turn < MAX_TURNS) {
            turns.put(candidate, turn + 1);
        } else {
            turns.remove(candidate);
        }
    }
}
