/** The addresses of sparse buffers and images, and the device memory that is bound to their blocks. */
@NullMarked
package org.bromo.device.sparse;

import org.jspecify.annotations.NullMarked;
