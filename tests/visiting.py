"""A visitor without a browser, who speaks Streamlit's own protocol, so that thirty fit on one machine."""

from contextlib import contextmanager

from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect


@contextmanager
def visiting(port):
    """Yields a function that opens a page, and returns the kinds of element on it and its error messages."""
    with connect(
        f"ws://127.0.0.1:{port}/_stcore/stream",
        subprotocols=["streamlit"],
        max_size=None,
        proxy=None,
        open_timeout=120,
        ping_interval=None,
    ) as socket:

        def open_page(name, query=""):
            socket.send(BackMsg(rerun_script={"page_name": name, "query_string": query}).SerializeToString())
            elements = []
            while True:
                message = ForwardMsg.FromString(socket.recv(120))
                if (
                    message.HasField("script_finished")
                    and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
                ):
                    break
                elements.append(message.delta.new_element)
            errors = [
                e.alert.body or e.exception.message
                for e in elements
                if e.alert.format == Alert.ERROR or e.HasField("exception")
            ]
            return {element.WhichOneof("type") for element in elements}, errors

        yield open_page
