/** Word and Excel put a picture of copied text beside it. A copied image or file may bring its address or name. */
export function pastedFiles(data: DataTransfer): File[] {
  const files = [...data.files];
  if (files.length === 0 || data.getData("text/plain").trim() === "") return files;
  const html = data.getData("text/html");
  const isText = html
    ? new DOMParser().parseFromString(html, "text/html").body.textContent.trim() !== ""
    : data.types.includes("text/rtf");
  return isText && files.every(({ type }) => type.startsWith("image/")) ? [] : files;
}

export function droppedFiles(data: DataTransfer): { files: File[]; folders: string[] } {
  const dropped = { files: [] as File[], folders: [] as string[] };
  for (const item of data.items) {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) dropped.folders.push(entry.name);
    else if (file) dropped.files.push(file);
  }
  return dropped;
}
