// A load of valid, malformed and aborted requests from concurrent clients, for the tests and the server benchmark.
import { Agent, request } from "node:http";
import { attribute, cluster, count, distances, neighbours, sweep, train } from "burrows";
import { omitProvenance } from "../../support/results.js";

const LIBRARY = { attribute, cluster, count, distances, neighbours, sweep };

const serializeResult = (value) =>
  JSON.stringify(value, (_, member) => (ArrayBuffer.isView(member) ? Array.from(member) : member));

/** Returns valid requests on `corpora`, each with the library's result as the expected response. */
export async function buildValidRequests(server, corpora) {
  const requests = [];
  for (const texts of corpora) {
    const corpus = (await server.send("/v1/corpora", { texts })).json.id;
    const model = (await server.send("/v1/models", { known: corpus })).json.id;
    const unknown = [{ name: "unknown", text: texts[4].text }];
    const addRequest = async (name, fields, inputs, options = {}) => {
      const expected = serializeResult(omitProvenance(await LIBRARY[name](...inputs, options)));
      requests.push({ path: `/v1/${name}`, body: JSON.stringify({ ...fields, ...options }), expected });
    };
    await addRequest("count", { texts }, [texts], { mfw: 20 });
    await addRequest("distances", { texts }, [texts], { measure: "burrows" });
    await addRequest("distances", { corpus }, [texts], { segment: 200 });
    await addRequest("neighbours", { corpus }, [texts], { k: 2 });
    await addRequest("cluster", { corpus }, [texts]);
    await addRequest("sweep", { corpus }, [texts], { mfw: [50, 100] });
    await addRequest("attribute", { model, texts: unknown }, [await train(texts), unknown]);
  }
  return requests;
}

/** Closes the connection halfway through the body, or as soon as the body is sent. */
function sendAndDisconnect(server, { path, body }, isMidBody) {
  return new Promise((resolve) => {
    const clientRequest = request(server.url + path, {
      method: "POST",
      agent: false,
      headers: { "content-length": body.length },
    });
    clientRequest.on("error", () => {}).on("close", resolve);
    clientRequest.write(isMidBody ? body.slice(0, body.length / 2) : body, () => clientRequest.destroy());
  });
}

/** A tenth of the requests are malformed and a tenth are dropped. Returns the count of each outcome. */
export async function sendMixedRequests(server, validRequests, { clients = 32, requests = 2000 } = {}) {
  const agent = new Agent({ keepAlive: true });
  const outcomes = { correct: 0, rejected: 0, dropped: 0, wrong: 0 };
  async function sendRequest(quantile, validRequest) {
    if (quantile < 0.1) return sendAndDisconnect(server, validRequest, quantile < 0.05).then(() => "dropped");
    const malformedBody =
      quantile < 0.15 ? validRequest.body.slice(0, -9) : validRequest.body.replace("{", '{"color":1,');
    const { status, json } = await server.send(validRequest.path, quantile < 0.2 ? malformedBody : validRequest.body, {
      agent,
    });
    if (quantile < 0.2) return status === 400 ? "rejected" : "wrong";
    return JSON.stringify(json) === validRequest.expected ? "correct" : "wrong";
  }
  async function runClient() {
    while (requests-- > 0)
      outcomes[await sendRequest(((requests * 37) % 100) / 100, validRequests[requests % validRequests.length])]++;
  }
  await Promise.all(Array.from({ length: clients }, runClient));
  agent.destroy();
  return outcomes;
}
