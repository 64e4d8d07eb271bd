FROM python:3.11-slim-bookworm

# The CPU build of torch is gigabytes smaller. compose.gpu.yaml chooses a CUDA build instead.
ARG TORCH_BUILD=cpu

COPY requirements.txt /tmp/
RUN pip install --no-cache-dir --index-url "https://download.pytorch.org/whl/${TORCH_BUILD}" \
        "$(grep '^torch==' /tmp/requirements.txt)" \
    && pip install --no-cache-dir --requirement /tmp/requirements.txt \
    && python -m spacy download en_core_web_sm

COPY . /tmp/tagmend
RUN pip install --no-cache-dir --no-deps /tmp/tagmend \
    && rm -rf /tmp/tagmend \
    && useradd --uid 1000 --create-home tagmend \
    && install -d -o tagmend -m 700 /data /data/home /data/artefacts /data/pretrained

USER 1000
ENV TAGMEND_HOME=/data/home TAGMEND_ARTEFACTS=/data/artefacts HF_HOME=/data/pretrained
WORKDIR /data/home
EXPOSE 8000
ENTRYPOINT ["tagmend"]
CMD ["serve", "--host", "0.0.0.0"]
