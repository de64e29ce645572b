/** Copies, fills, blits, clears and resolves, as commands for the queue. */
@NullMarked
package org.bromo.device.transfer;

import org.jspecify.annotations.NullMarked;
