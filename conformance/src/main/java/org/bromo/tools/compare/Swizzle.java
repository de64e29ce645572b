package org.bromo.tools.compare;

import java.util.List;
import java.util.Optional;
import org.bromo.tools.amber.Field;
import org.bromo.tools.replay.Structure;

/** Applies a view's swizzle to its texels, because AmberScript has none. OpenGL's RGB textures all need one. */
final class Swizzle {
    private static final List<String> CHANNELS = List.of("r", "g", "b", "a");

    private Swizzle() {}

    /** Takes a {@code VkComponentMapping}. Returns nothing if the texels' format cannot hold the result. */
    static Optional<Grid> applied(Structure components, Grid texels) {
        byte[] bytes = texels.bytes().clone();
        int size = texels.type().size();
        for (String channel : CHANNELS) {
            String source = ReproducerText.word(components.constant(channel));
            if (!components.on(channel) || source.equals(channel)) {
                continue;
            }
            boolean isConstant = !CHANNELS.contains(source);
            int to = position(texels, channel);
            int from = isConstant ? 0 : position(texels, source);
            if (to < 0 || from < 0) {
                return Optional.empty();
            }
            byte constant = (byte) (source.equals("one") ? -1 : 0);
            for (int at = 0; at < bytes.length; at += size) {
                bytes[at + to] = isConstant ? constant : texels.bytes()[at + from];
            }
        }
        return Optional.of(new Grid(texels.type(), texels.width(), texels.height(), true, bytes));
    }

    /** Returns the byte that holds a normalised channel of 8 bits, or -1. */
    private static int position(Grid texels, String channel) {
        return texels.type()
                .channel(Character.toUpperCase(channel.charAt(0)))
                .filter(field -> field.kind() == Field.Kind.UNORM && field.bits() == Byte.SIZE)
                .map(field -> field.bitOffset() / Byte.SIZE)
                .orElse(-1);
    }
}
