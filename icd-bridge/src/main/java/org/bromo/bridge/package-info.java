/** The Java end of the shared library: the one method that it calls, and the services that it lends the device. */
@NullMarked
package org.bromo.bridge;

import org.jspecify.annotations.NullMarked;
