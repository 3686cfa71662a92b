"""Serves OpenAI's two audio routes on loopback, with Whisper and Piper, and prints its address."""

import io
import json
import sys
import wave
from email import message_from_bytes
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from faster_whisper import WhisperModel
from piper import PiperVoice

folder = Path(sys.argv[1])
whisper = WhisperModel(str(folder / "whisper"), device="cpu", compute_type="int8", cpu_threads=2)
voices = {path.stem: PiperVoice.load(path) for path in folder.glob("*.onnx")}


def transcribe(content_type: str, body: bytes) -> bytes:
    form = message_from_bytes(f"Content-Type: {content_type}\r\n\r\n".encode() + body)
    fields = {part.get_param("name", header="content-disposition"): part.get_payload(decode=True) for part in form.walk()}
    language = fields.get("language", b"").decode() or None
    segments, _ = whisper.transcribe(io.BytesIO(fields["file"]), language=language, beam_size=1)
    return json.dumps({"text": "".join(segment.text for segment in segments)}).encode()


def speak(body: bytes) -> bytes:
    request = json.loads(body)
    sound = io.BytesIO()
    with wave.open(sound, "wb") as file:
        voices[request["voice"]].synthesize_wav(request["input"], file)
    return sound.getvalue()


class Routes(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["content-length"]))
        if self.path == "/v1/audio/transcriptions":
            self.answer("application/json", transcribe(self.headers["content-type"], body))
        elif self.path == "/v1/audio/speech":
            self.answer("audio/wav", speak(body))
        else:
            self.send_error(404)

    def log_request(self, *_) -> None:
        pass

    def answer(self, content_type: str, body: bytes) -> None:
        self.send_response(200)
        self.send_header("content-type", content_type)
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


server = HTTPServer(("127.0.0.1", 0), Routes)
print(f"http://127.0.0.1:{server.server_port}/v1", flush=True)
server.serve_forever()
