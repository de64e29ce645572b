/** The queues, whose threads run submitted commands in order, and the interface through which tools observe them. */
@NullMarked
package org.bromo.device.queue;

import org.jspecify.annotations.NullMarked;
