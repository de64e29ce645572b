/** Views of Vulkan's structures in the application's memory. The build generates one for each that is imported. */
@NullMarked
package org.bromo.device.structs;

import org.jspecify.annotations.NullMarked;
