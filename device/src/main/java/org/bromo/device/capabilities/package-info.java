/** The one table of the features, extensions and limits that Bromo supports. */
@NullMarked
package org.bromo.device.capabilities;

import org.jspecify.annotations.NullMarked;
