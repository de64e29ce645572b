package org.bromo.tools.amber;

import static org.lwjgl.vulkan.VK10.VK_FORMAT_UNDEFINED;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.bromo.tools.amber.Field.Kind;
import org.lwjgl.vulkan.VK10;

/**
 * The layout of one element of a buffer.
 *
 * @param size the stride, in which three components take the room of four
 * @param fields what a script writes for an element: one integer for a packed format
 * @param channels what the element holds as a texel
 * @param format the {@code VkFormat}, which is undefined for matrices and structs
 */
public record ElementType(String name, int size, List<Field> fields, List<Field> channels, int format) {
    private static final Pattern PART = Pattern.compile("([RGBAXDS])(\\d+)");

    /** Returns the type of one of Vulkan 1.0's uncompressed formats, which is named without its prefix. */
    public static Optional<ElementType> ofFormat(String name) {
        if (name.contains("BLOCK")
                || name.startsWith("E5")
                || !PART.matcher(name).lookingAt()) {
            return Optional.empty();
        }
        try {
            return Optional.of(
                    ofFormat(name, VK10.class.getField("VK_FORMAT_" + name).getInt(null)));
        } catch (ReflectiveOperationException _) {
            return Optional.empty();
        }
    }

    private static ElementType ofFormat(String name, int format) {
        List<Field> channels = new ArrayList<>();
        List<MatchResult> pending = new ArrayList<>();
        int packedBits = name.contains("_PACK") ? Integer.parseInt(name.substring(name.indexOf("_PACK") + 5)) : 0;
        int used = 0;
        for (String word : name.split("_", -1)) {
            if (PART.matcher(word).lookingAt()) {
                PART.matcher(word).results().forEach(pending::add);
                continue;
            }
            for (MatchResult part : pending) {
                int bits = Integer.parseInt(part.group(2));
                // A packed format is named from its most significant bit (Vulkan, "Identification of Formats").
                int offset = packedBits == 0 ? used : packedBits - used - bits;
                channels.add(new Field(part.group(1).charAt(0), offset, bits, Kind.valueOf(word)));
                used += bits;
            }
            pending.clear();
        }
        if (packedBits != 0) {
            return new ElementType(name, used / 8, List.of(new Field('R', 0, used, Kind.UINT)), channels, format);
        }
        return new ElementType(name, channels.size() == 3 ? used / 6 : used / 8, channels, channels, format);
    }

    public boolean hasFormat() {
        return format != VK_FORMAT_UNDEFINED;
    }

    /** Returns the number of bytes up to the end of the last field, which leaves out the padding. */
    public int texelBytes() {
        return (fields.getLast().bitOffset() + fields.getLast().bits()) / 8;
    }

    public Optional<Field> channel(char letter) {
        return channels.stream().filter(each -> each.channel() == letter).findFirst();
    }

    /** Returns the same layout with one of its channels alone. */
    public ElementType only(Field channel) {
        return new ElementType(name, size, fields, List.of(channel), format);
    }

    public boolean isDepthOrStencil() {
        return channel('D').isPresent() || channel('S').isPresent();
    }

    /** Returns the field that holds the {@code index}th value of consecutive elements. */
    public Field field(int index) {
        return fields.get(index % fields.size());
    }

    /** The byte offset of the element that holds the {@code index}th value. */
    public int elementOf(int index) {
        return index / fields.size() * size;
    }

    /** Writes values as consecutive elements from a byte offset on, and leaves the padding between them alone. */
    public void write(ByteBuffer bytes, int offset, List<Long> values) {
        for (int i = 0; i < values.size(); i++) {
            field(i).write(bytes, offset + elementOf(i), values.get(i));
        }
    }

    /** Takes the value that follows {@code index} others. */
    long parse(Tokens tokens, int index) {
        return field(index).parse(tokens);
    }
}
