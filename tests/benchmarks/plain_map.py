"""The peer of clicks.py: a plain st.plotly_chart page that highlights the neighbors of a clicked point."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

import embedx


@st.cache_resource
def data():
    return embedx.project("wiki"), embedx.load("wiki").unit_vectors


points, vectors = data()
figure = go.Figure(go.Scattergl(x=points.x, y=points.y, text=points.item, mode="markers", marker_size=3))
for clicked in st.session_state.get("map", {"selection": {"points": []}})["selection"]["points"][:1]:
    near = points.iloc[np.argpartition(-vectors @ vectors[clicked["point_index"]], 11)[:11]]
    figure.add_scatter(x=near.x, y=near.y, text=near.item, mode="markers+text")
st.plotly_chart(
    figure.update_layout(showlegend=False, height=620), key="map", on_select="rerun", selection_mode="points"
)
