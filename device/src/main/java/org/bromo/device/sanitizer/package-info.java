/** The device's part of the sanitizer: what checked shaders must know of a draw, and where their findings go. */
@NullMarked
package org.bromo.device.sanitizer;

import org.jspecify.annotations.NullMarked;
