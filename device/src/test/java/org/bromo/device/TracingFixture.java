package org.bromo.device;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.lwjgl.vulkan.VK13.*;

import java.io.EOFException;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.trace.Subject;
import org.bromo.pipeline.trace.TraceRequest;
import org.junit.jupiter.api.io.TempDir;
import org.lwjgl.vulkan.VkDebugUtilsObjectTagInfoEXT;
import org.lwjgl.vulkan.VkDeviceCreateInfo;

/** A device that traces the submissions up to the first that renders. */
abstract class TracingFixture extends DrawingFixture {
    @TempDir
    Path folder;

    @Override
    VkDeviceCreateInfo deviceInfo() {
        byte[] request = new TraceRequest(subject(), 1, TraceRequest.FrameEnd.SUBMISSION_THAT_RENDERS, 0, false, folder)
                .text()
                .getBytes(UTF_8);
        var tag = VkDebugUtilsObjectTagInfoEXT.calloc(stack).sType$Default().pTag(stack.bytes(request));
        return super.deviceInfo().pNext(tag.address());
    }

    <T> List<T> traced(Class<T> kind) throws IOException, ClassNotFoundException {
        Path trace = folder.toFile()
                .listFiles((_, name) -> name.endsWith(TraceRequest.SUFFIX))[0]
                .toPath();
        List<Object> events = new ArrayList<>();
        try (var in = new ObjectInputStream(Files.newInputStream(trace))) {
            while (true) {
                events.add(in.readObject());
            }
        } catch (EOFException _) {
            return events.stream().filter(kind::isInstance).map(kind::cast).toList();
        }
    }

    abstract Subject subject();
}
