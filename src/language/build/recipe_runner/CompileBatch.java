import java.io.OutputStream;
import java.util.Arrays;
import javax.tools.JavaCompiler;
import javax.tools.ToolProvider;

/**
 * Runs javac several times in one JVM. The arguments of each run are followed by a semicolon.
 * It prints "run N compiled" once run N has succeeded and written all of its classes.
 */
public class CompileBatch {
    private static final int SUCCEEDED = 0;
    private static final int FOUND_ERRORS = 1;

    public static void main(String[] arguments) {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        OutputStream discarded = OutputStream.nullOutputStream();
        int run = 0;
        int start = 0;
        for (int end = 0; end < arguments.length; end++) {
            if (!arguments[end].equals(";")) {
                continue;
            }
            int status = javac.run(null, discarded, discarded, Arrays.copyOfRange(arguments, start, end));
            if (status == SUCCEEDED) {
                System.out.println("run " + run + " compiled");
            } else if (status != FOUND_ERRORS) {
                // The compiler crashed, and may have left the JVM unfit for another run.
                return;
            }
            run++;
            start = end + 1;
        }
    }
}
