package org.bromo.tools.compare;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Collectors;
import org.bromo.tools.amber.ElementType;
import org.bromo.tools.amber.Field;

/**
 * The elements of a picture or a buffer at one moment. The slices of a 3D image lie below each other.
 *
 * @param isPicture whether the elements are pixels
 */
record Grid(ElementType type, int width, int height, boolean isPicture, byte[] bytes) {
    int elements() {
        return width * height;
    }

    /** Returns the fields of an element, without its padding. */
    List<Field> fields() {
        return type.hasFormat()
                ? type.channels().stream().filter(each -> each.channel() != 'X').toList()
                : type.fields();
    }

    long value(int element, Field field) {
        return field.read(ByteBuffer.wrap(bytes), element * type.size());
    }

    long bits(int element, Field field) {
        return field.readBits(ByteBuffer.wrap(bytes), element * type.size());
    }

    String text(int element) {
        return fields().stream().map(field -> field.text(value(element, field))).collect(Collectors.joining(" "));
    }

    /** An element's place, as a script's EXPECT would name it. */
    String place(int element) {
        return isPicture
                ? "pixel " + element % width + "," + element / width
                : "element " + element + " (byte " + element * type.size() + ")";
    }

    String size() {
        return width + "x" + height;
    }
}
