// expect: ILE missing-flush
import java.io.*;

public class Main {
    public static void main(String[] arguments) throws IOException {
        PrintWriter out = new PrintWriter(System.out);
        out.println("1 2\n40\n40\n1 1");
        new BufferedReader(new InputStreamReader(System.in)).readLine();
        out.println("40\n40");
        out.close();
    }
}
