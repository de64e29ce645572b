/** What generated code runs on: routines and their cache, the register file, and the kernels that touch memory. */
@NullMarked
package org.bromo.pipeline.run;

import org.jspecify.annotations.NullMarked;
