// @ts-check
// Starts `abide lsp`. The server decides by a file's name and content whether it has anything to say.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/** @returns {Promise<void>} */
exports.activate = () => {
  const command = vscode.workspace.getConfiguration("abide").get("path", "abide");
  const pattern = "**/*.{rules,terms,toml,md,markdown,txt,text,puml,plantuml,pu,iuml,wsd,bpmn,bpmn2,xml}";
  client = new LanguageClient("abide", { command, args: ["lsp"] }, { documentSelector: [{ scheme: "file", pattern }] });
  return client.start();
};

/** @returns {Promise<void> | undefined} */
exports.deactivate = () => client?.stop();
