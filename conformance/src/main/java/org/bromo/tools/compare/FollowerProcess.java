package org.bromo.tools.compare;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.bromo.tools.cli.ExitStatus;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.compare.ChildJvm.EndedException;
import org.bromo.tools.replay.Part;
import org.bromo.tools.replay.Profile;
import org.jspecify.annotations.Nullable;

/** Starts a {@link Follower}, and directs it. */
final class FollowerProcess implements AutoCloseable {
    private final ChildJvm child;
    private final Duration timeout;
    private final ObjectOutputStream requests;
    private final ObjectInputStream answers;
    private final Profile profile;

    /** Without a manifest, the driver is that of the machine's GPU. One that cannot start is bad input. */
    FollowerProcess(@Nullable Path manifest, Map<String, String> settings, Duration timeout) throws IOException {
        this.timeout = timeout;
        child = new ChildJvm(Follower.class, manifest == null ? List.of() : List.of(manifest.toString()), settings);
        requests = new ObjectOutputStream(child.requests());
        try {
            answers = child.await(timeout, () -> new ObjectInputStream(child.messages()));
            profile = (Profile) receive().orElseThrow();
        } catch (EndedException e) {
            child.close();
            throw Failure.badInput("the other driver " + e.how() + " while it started");
        }
    }

    Profile profile() {
        return profile;
    }

    void ask(Follower.Request request) throws EndedException {
        send(request);
        receive();
    }

    /** Sends a request whose answer {@link #receive} must take. */
    void send(Follower.Request request) throws EndedException {
        child.await(timeout, () -> {
            Follower.send(requests, request);
            return request;
        });
    }

    Optional<Object> receive() throws EndedException {
        Optional<Object> answer = child.await(timeout, () -> {
            try {
                return Optional.ofNullable(answers.readObject());
            } catch (ClassNotFoundException e) {
                throw new IllegalStateException(e);
            }
        });
        if (answer.orElse(null) instanceof Follower.Failed(String cause, ExitStatus status)) {
            Failure.require(status == ExitStatus.DRIVER_FAILED, cause);
            throw new EndedException("failed (" + cause + ")");
        }
        return answer;
    }

    /** Returns a part's contents, or nothing if they are the given ones. */
    Optional<byte[]> readUnless(Part part, byte[] expected) throws EndedException {
        send(new Follower.Read(part, Follower.checksum(expected)));
        return receive().map(byte[].class::cast);
    }

    ReplayOutput printed() {
        return child.printed();
    }

    @Override
    public void close() {
        child.close();
    }
}
