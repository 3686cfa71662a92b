/** The params of `ui/download-file`. */
export async function downloadParams(name: string, content: string | Blob): Promise<object> {
  const uri = `file:///${encodeURIComponent(name)}`;
  const resource = typeof content === "string" ? { uri, text: content } : { uri, blob: await base64(content) };
  return { contents: [{ type: "resource", resource }] };
}

function base64(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve((reader.result as string).replace(/.*,/, ""));
    reader.onerror = reject;
    reader.readAsDataURL(blob);
  });
}
