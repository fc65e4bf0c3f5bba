// For `node --import`: a program that would listen on every interface listens on loopback alone, and says where.
import dns from "node:dns";
import { Server } from "node:net";

const { listen } = Server.prototype;
const { lookup } = dns;

/** Callers who name no host read the port straight away, and a real look-up would put the binding off. */
function lookUpAtOnce(address, ...rest) {
  const [options, done] = [rest[0], rest.at(-1)];
  done(null, options.all ? [{ address, family: 4 }] : address, 4);
}

Server.prototype.listen = function (port, ...rest) {
  this.once("listening", () => console.error(`port=${this.address().port}`));
  dns.lookup = lookUpAtOnce;
  try {
    return listen.call(
      this,
      Number(port),
      "127.0.0.1",
      ...rest.filter((given) => typeof given === "function"),
    );
  } finally {
    dns.lookup = lookup;
  }
};
