package org.bromo.pipeline.trace;

import java.io.Serializable;
import java.util.List;

/** What the texel or the bytes that are being explained hold at one time. */
public sealed interface Content extends Serializable permits PixelContent, Content.Bytes {
    record Bytes(List<Byte> bytes) implements Content {}
}
