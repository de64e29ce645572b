/** This package is an ordinary Vulkan 1.1 client, which reaches any driver through the Khronos loader. */
@NullMarked
package org.bromo.tools.client;

import org.jspecify.annotations.NullMarked;
