/** This package holds the uses of the JDK's internals: native memory, the CPU's features and the vector intrinsics. */
@NullMarked
package org.bromo.pipeline.jdk;

import org.jspecify.annotations.NullMarked;
