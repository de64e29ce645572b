package org.bromo.tools.compare;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import org.bromo.tools.cli.ExitStatus;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.client.Driver;
import org.bromo.tools.replay.Action;
import org.bromo.tools.replay.Part;
import org.bromo.tools.replay.Profile;
import org.bromo.tools.replay.Replayer;
import org.jspecify.annotations.Nullable;
import org.lwjgl.vulkan.EXTDebugUtils;

/**
 * The process in which a driver replays a recording, as its {@link FollowerProcess} directs. It first sends its
 * {@link Profile}, and then answers each request.
 */
public final class Follower {
    private final Driver driver;
    private @Nullable Replayer replayer;
    private @Nullable Action action;
    private long reached;

    sealed interface Request extends Serializable {}

    record Open(String file, Set<String> offered) implements Request {}

    /** Goes to the action of this number, from 1, and runs none on the way. */
    record Advance(long index) implements Request {}

    /** Runs the action. Unless x is negative, it is a draw that is to shade only this pixel. */
    record Run(int x, int y) implements Request {}

    /** Asks for a part's contents, unless they have this checksum. */
    record Read(Part part, long checksum) implements Request {}

    @SuppressWarnings("ArrayRecordComponent")
    record Write(Part part, byte[] contents) implements Request {}

    /** The answer after which the process ends. */
    record Failed(String cause, ExitStatus status) implements Serializable {}

    private Follower(Driver driver) {
        this.driver = driver;
    }

    /** The argument is the driver's manifest. Without one, the driver is that of the machine's GPU. */
    public static void main(String[] arguments) throws IOException, ClassNotFoundException {
        try (ObjectOutputStream out = new ObjectOutputStream(ChildJvm.toParent())) {
            try {
                Follower follower = new Follower(open(arguments.length > 0 ? Path.of(arguments[0]) : null));
                send(out, Profile.of(follower.driver));
                ObjectInputStream in = new ObjectInputStream(System.in);
                while (in.readObject() instanceof Request request) {
                    send(out, follower.answer(request));
                }
            } catch (Failure e) {
                send(out, new Failed(String.valueOf(e.getMessage()), e.status()));
            }
        }
        System.exit(0);
    }

    static Driver open(@Nullable Path manifest) {
        Driver driver = Driver.open(manifest, 3, List.of(EXTDebugUtils.VK_EXT_DEBUG_UTILS_EXTENSION_NAME));
        Failure.require(driver.minorVersion() >= 1, driver.deviceName() + " lacks Vulkan 1.1");
        return driver;
    }

    static void send(ObjectOutputStream out, @Nullable Object message) throws IOException {
        out.writeObject(message);
        out.reset();
        out.flush();
    }

    static long checksum(byte[] contents) {
        CRC32C first = new CRC32C();
        CRC32 second = new CRC32();
        first.update(contents);
        second.update(contents);
        return first.getValue() << Integer.SIZE | second.getValue();
    }

    private Replayer replayer() {
        return Objects.requireNonNull(replayer);
    }

    private byte @Nullable [] answer(Request request) throws IOException {
        switch (request) {
            case Open(String file, Set<String> offered) -> {
                if (replayer != null) {
                    replayer.close();
                }
                replayer = new Replayer(Path.of(file), driver, offered, false);
                reached = 0;
            }
            case Advance(long index) -> {
                for (; reached < index; reached++) {
                    action = replayer().next();
                }
            }
            case Run(int x, int y) when x >= 0 -> replayer().runAt(Objects.requireNonNull(action), x, y);
            case Run _ -> replayer().run(Objects.requireNonNull(action));
            case Read(Part part, long checksum) -> {
                byte[] contents = replayer().resources().read(part);
                return checksum(contents) == checksum ? null : contents;
            }
            case Write write -> replayer().resources().write(write.part, write.contents);
        }
        return null;
    }
}
