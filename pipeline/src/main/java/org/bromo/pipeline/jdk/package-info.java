/**
 * This package holds every use of the JDK's internals: native memory, the layout of the heap, the AOT cache, the CPU's
 * features, and the vector intrinsics with the code that writes calls to them. A port to a new JDK starts here.
 */
@NullMarked
package org.bromo.pipeline.jdk;

import org.jspecify.annotations.NullMarked;
