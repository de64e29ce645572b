package org.bromo.pipeline.check;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToLongFunction;
import org.bromo.pipeline.ir.Value;

/** Words with values among them, which are known only as the shader runs. */
public final class Phrase {
    private final List<Object> parts = new ArrayList<>();

    /** Each part is a {@link Shown}, another phrase, or something that stands for its string. */
    public Phrase(Object... given) {
        for (Object part : given) {
            if (part instanceof Phrase inner) {
                parts.addAll(inner.parts);
            } else {
                parts.add(part instanceof Shown ? part : part.toString());
            }
        }
    }

    /** Such as "(1, 2)", or "1" for one. */
    public static Phrase tuple(List<Shown> values, String separator) {
        Phrase phrase = new Phrase(values.getFirst());
        for (Shown value : values.subList(1, values.size())) {
            phrase = new Phrase(phrase, separator, value);
        }
        return values.size() == 1 ? phrase : new Phrase("(", phrase, ")");
    }

    List<Value> values() {
        List<Value> values = new ArrayList<>();
        for (Object part : parts) {
            if (part instanceof Shown shown) {
                values.add(shown.value());
            }
        }
        return values;
    }

    /** Given the bits of each of its {@link #values}. */
    String text(IntToLongFunction bits) {
        StringBuilder text = new StringBuilder();
        int index = 0;
        for (Object part : parts) {
            text.append(part instanceof Shown shown ? shown.text(bits.applyAsLong(index++)) : part);
        }
        return text.toString();
    }
}
