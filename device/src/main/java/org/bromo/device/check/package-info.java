/** The device's part of the sanitizer: what checked shaders must know of a draw, and where their findings go. */
@NullMarked
package org.bromo.device.check;

import org.jspecify.annotations.NullMarked;
