/** Query pools, and the commands that fill and read them. */
@NullMarked
package org.bromo.device.query;

import org.jspecify.annotations.NullMarked;
