/* Stands in for the JVM of a host that runs on version JAVA: it refuses every later version of JNI. */
enum { JNI_OK = 0, JNI_ERR = -1 };

int JNI_GetDefaultJavaVMInitArgs(const int *version) {
    return *version <= JAVA << 16 ? JNI_OK : JNI_ERR;
}
