// Splits a pair of eights at a practice table, with nothing but Java 11: java examples/Play.java URL
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;

public class Play {
    private static final HttpClient HTTP = HttpClient.newHttpClient();
    private static String api;
    private static String token;

    public static void main(String[] arguments) throws InterruptedException {
        api = (arguments.length > 0 ? arguments[0] : "http://127.0.0.1:8000").replaceAll("/$", "") + "/api/v1";
        String name = "java-" + UUID.randomUUID().toString().substring(0, 8);
        token = field("token", post("/players", "{\"username\": \"" + name + "\", \"bot\": true}"));
        String lesson = "{\"name\": \"Example\", \"practice\": true, \"script\": \"8S 6C 8H TD 3D 9S 2C 7H KD\"}";
        String table = "/tables/" + field("id", post("/tables", lesson));

        post(table + "/join", "{\"buy_in\": 100}");
        post(table + "/bet", "{\"amount\": 10}");
        for (String move : List.of("split", "double", "hit", "stand")) {
            System.out.println(move + ": stake " + field("stake", post(table + "/" + move, "{}")));
        }
        post(table + "/leave", "{}");
    }

    /** Every try has the same key, so a move is made once. */
    private static String post(String path, String json) throws InterruptedException {
        var request = HttpRequest.newBuilder(URI.create(api + path))
                .timeout(Duration.ofSeconds(15))
                .header("Content-Type", "application/json")
                .header("Idempotency-Key", UUID.randomUUID().toString())
                .POST(HttpRequest.BodyPublishers.ofString(json));
        if (token != null) request.header("Authorization", "Bearer " + token);
        for (int tries = 0; tries < 5; tries++) {
            try {
                var response = HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
                int status = response.statusCode();
                if (status < 300) return response.body();
                if (status != 429 && status != 503) throw new IllegalStateException(response.body());
                Thread.sleep(1000 * response.headers().firstValueAsLong("Retry-After").orElse(1));
            } catch (IOException noAnswer) {
                Thread.sleep(1000);
            }
        }
        throw new IllegalStateException("No answer from " + api);
    }

    /** The first string of this name. For anything more, use a JSON library. */
    private static String field(String name, String json) {
        return Pattern.compile("\"" + name + "\":\"([^\"]*)\"").matcher(json).results().findFirst().orElseThrow().group(1);
    }
}
