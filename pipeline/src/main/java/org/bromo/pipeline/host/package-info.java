/** What the driver takes from the process around it: native memory, and the user's settings. */
@NullMarked
package org.bromo.pipeline.host;

import org.jspecify.annotations.NullMarked;
