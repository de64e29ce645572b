package org.bromo.tools.explain;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.bromo.pipeline.trace.TraceRequest;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.cli.Interruption;
import org.bromo.tools.cli.Programs;
import org.bromo.tools.cli.ScratchFolder;
import org.bromo.tools.client.Manifests;

/** Any program. It runs until it has finished the frame, or until it ends by itself. */
record TracedProgram(List<String> command) implements Tracee {
    private static final int POLL_MILLISECONDS = 20;
    private static final int MILLISECONDS_FOR_LAST_OUTPUT = 3000;
    private static final int POLLS_UNTIL_HINT = 10_000 / POLL_MILLISECONDS;
    private static final String HINT = "; a frame ends when an image is presented, so use --offscreen if none ever is";

    @Override
    public Trace run(TraceRequest asked) {
        try (Interruption _ = new Interruption();
                ScratchFolder folder = new ScratchFolder("explain")) {
            TraceRequest request = asked.in(folder.path());
            int status = execute(request);
            String ended = command.getFirst() + " ended with " + Programs.ending(status);
            if (folder.files(TraceRequest.SUFFIX).isEmpty()) {
                throw Failure.badInput(ended + ", and made no device on Bromo");
            }
            boolean stopped = Files.exists(request.endMark());
            return new Trace(
                    TraceFolder.events(folder),
                    stopped ? command.getFirst() + " " : ended + ", and ",
                    " in frame " + request.frame() + (request.frame() > 1 && presents(request) ? HINT : ""),
                    status == 0 || stopped ? List.of() : List.of(ended + " before the frame did"));
        }
    }

    private static boolean presents(TraceRequest request) {
        return request.frameEnd() == TraceRequest.FrameEnd.PRESENTATION;
    }

    /** The program's own output goes to stderr, which leaves stdout to the report. */
    private int execute(TraceRequest request) {
        int frame = request.frame();
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectInput(ProcessBuilder.Redirect.INHERIT)
                .redirectErrorStream(true);
        Manifests.select(Manifests.choose(null), builder);
        builder.environment().put(TraceRequest.VARIABLE, request.text());
        Process process = Programs.start(builder);
        Thread copier = Thread.ofPlatform().daemon().start(() -> copy(process.getInputStream()));
        try {
            for (int polls = 0; !process.waitFor(POLL_MILLISECONDS, TimeUnit.MILLISECONDS); polls++) {
                if (polls == POLLS_UNTIL_HINT && presents(request)) {
                    System.err.println("bromo: still waiting for frame " + frame + HINT);
                }
                var _ = Programs.stopIfMarked(process, request.endMark());
            }
            copier.join(MILLISECONDS_FOR_LAST_OUTPUT);
            return process.exitValue();
        } catch (InterruptedException | IOException e) {
            Programs.stop(process, _ -> true);
            throw Failure.badInput(
                    "stopped before frame " + frame + " had ended" + (e instanceof IOException ? ": " + e : ""));
        }
    }

    private static void copy(InputStream output) {
        try {
            output.transferTo(System.err);
        } catch (IOException e) {
            // The program has been stopped.
        }
    }
}
