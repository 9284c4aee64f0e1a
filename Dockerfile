FROM python:3.15-slim AS build
RUN pip install --no-cache-dir uv
COPY . /source
RUN UV_PROJECT_ENVIRONMENT=/opt/ravine uv sync --project /source --frozen --no-dev --no-editable --compile-bytecode

FROM python:3.15-slim
COPY --from=build /opt/ravine /opt/ravine
RUN useradd --create-home ravine && install -d -o ravine -m 700 /data
USER ravine
# The engine is compiled for the processor that it runs on, at the first start, and kept beside the data.
ENV PATH=/opt/ravine/bin:$PATH RAVINE_HOST=0.0.0.0 RAVINE_DATA_DIR=/data RAVINE_NO_BROWSER=1 NUMBA_CACHE_DIR=/data/compiled
VOLUME /data
EXPOSE 8000
CMD ["ravine", "serve"]
