/** The logical device, which owns a heap and queues, and gives the queues the observers that the settings ask for. */
@NullMarked
package org.bromo.device.logical;

import org.jspecify.annotations.NullMarked;
