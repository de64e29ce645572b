/* Stands in for the JVM of a host that runs on Java 21: it refuses every later version of JNI. */
enum { JNI_OK = 0, JNI_ERR = -1, JNI_VERSION_21 = 0x00150000 };

int JNI_GetDefaultJavaVMInitArgs(const int *version) {
    return *version <= JNI_VERSION_21 ? JNI_OK : JNI_ERR;
}
