// A small JSON reader, since the JDK has none. It expects valid JSON, as the referee sends.
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

public class Json {
    public String source; // this value, as it was written
    public String text; // of a string
    public final List<Json> items = new ArrayList<>(); // of an array
    public final Map<String, Json> fields = new HashMap<>(); // of an object

    public static Json parse(String line) { return new Reader(line).value(); }
    public Json get(String key) { return fields.get(key); }
    public int integer() { return Integer.parseInt(source); }
    public long wide() { return Long.parseLong(source); } // for the seed
    public double number() { return Double.parseDouble(source); }
    public boolean isTrue() { return source.equals("true"); }
    public boolean isNull() { return source.equals("null"); }

    private static class Reader {
        final String line;
        int at = 0;

        Reader(String line) { this.line = line; }

        char peek() { // past any space or separator
            while (" \t\r\n,:".indexOf(line.charAt(at)) >= 0) at++;
            return line.charAt(at);
        }

        Json value() {
            Json json = new Json();
            char first = peek();
            int start = at++;
            if (first == '{') {
                while (peek() != '}') json.fields.put(value().text, value());
                at++;
            } else if (first == '[') {
                while (peek() != ']') json.items.add(value());
                at++;
            } else if (first == '"') {
                json.text = string();
            } else {
                while (at < line.length() && " \t\r\n,]}".indexOf(line.charAt(at)) < 0) at++;
            }
            json.source = line.substring(start, at);
            return json;
        }

        String string() {
            StringBuilder text = new StringBuilder();
            for (char c; (c = line.charAt(at++)) != '"'; text.append(c)) {
                if (c != '\\') continue;
                c = line.charAt(at++);
                if (c == 'u') c = (char) Integer.parseInt(line.substring(at, at += 4), 16);
                else if ("bfnrt".indexOf(c) >= 0) c = "\b\f\n\r\t".charAt("bfnrt".indexOf(c));
            }
            return text.toString();
        }
    }
}
