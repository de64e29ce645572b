/** JMH benchmarks of the shader compiler, and of the code that it generates. */
@NullMarked
package org.bromo.benchmarks;

import org.jspecify.annotations.NullMarked;
